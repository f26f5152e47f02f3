"""Makes things happen on time: timers in memory, and reminders that outlive a process."""
