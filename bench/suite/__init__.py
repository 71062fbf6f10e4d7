"""The whole benchmark in one command: `./dev benchmark`."""
