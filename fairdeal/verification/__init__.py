"""The five passes of protocol section 8, and the report. Private."""
