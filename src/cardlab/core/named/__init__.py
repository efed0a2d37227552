"""Actions, announcements and attributes whose values have names."""
