"""One module for each family of rules: project in, findings out."""
