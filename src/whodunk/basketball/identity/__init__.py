"""Who a tracked player is, as far as the picture shows: his kit and his number."""
