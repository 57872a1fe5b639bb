"""What the training of every architecture shares."""
