"""The inner steps of the audio transforms. Waveforms arrive as `rows`: float32 or float64, (rows, time)."""
