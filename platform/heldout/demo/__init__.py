"""A simulated class for instructors to rehearse with. It uses the site as people do, over HTTP."""
