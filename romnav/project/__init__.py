"""Starting out: a project of one's own, a first video, and a check of the installation."""
