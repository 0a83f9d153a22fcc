"""The few functions that backends speed up. Each body is portable, and is the specification."""
