"""The public extraction functions. They use no global state."""
