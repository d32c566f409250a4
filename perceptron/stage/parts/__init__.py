"""The named things on screen. Each is a frozen value that draws itself from the state."""
