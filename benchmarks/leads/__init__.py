"""How often the audit's leads are raised on simulated operations, honest and not."""
