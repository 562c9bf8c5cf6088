"""The pages and exports of those who mark."""
