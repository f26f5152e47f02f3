"""Makes every projection again from the log, and swaps the new tables in."""
