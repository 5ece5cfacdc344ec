"""The search engines that the ddgs library scrapes, each as a route of its own."""
