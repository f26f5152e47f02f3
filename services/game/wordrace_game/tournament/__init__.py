"""The decisions and views of a tournament. Its state is in `wordrace_shared.tournaments`."""
