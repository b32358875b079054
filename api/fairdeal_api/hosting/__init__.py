"""Games in play: their engines, their timers, and whoever waits on them. Knows no HTTP."""
