"""Update rules, the trainer, scaling and separability."""
