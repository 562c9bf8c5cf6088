"""What the kernel is told to refuse a job. Linux only."""
