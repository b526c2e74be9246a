"""Every recorded table, plot and picture grid on one page."""
