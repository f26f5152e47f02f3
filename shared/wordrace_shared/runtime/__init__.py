"""What every service process needs: settings, logging, health checks, tasks and a clock."""
