"""What is kept between calls and shared between processes: the cache, the log of attempts and the routes' health."""
