"""The graph that a compiled recipe builds: its nodes, its outputs and what they depend on."""
