"""The record of a run: the neuron's exact arithmetic, the frozen Trace, its file and its check."""
