"""What workers do, and the queue that feeds them."""
