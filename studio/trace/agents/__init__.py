"""One folder for each agent: its readers, where it keeps its logs, its tools' names and its advice to students."""
