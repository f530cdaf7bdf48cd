"""Observation and expectations -> verdict and marks."""
