"""What a frame costs, in the product and in two engines."""
