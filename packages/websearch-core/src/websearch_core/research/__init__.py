"""From a question to quotations from pages that were really read."""
