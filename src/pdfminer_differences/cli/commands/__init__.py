"""One module per subcommand. Its docstring is the subcommand's help text."""
