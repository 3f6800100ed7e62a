"""Git and the disk: snapshots of a repository, its history, and the cache."""
