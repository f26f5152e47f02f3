"""Reports, and what the site's moderators read and do."""
