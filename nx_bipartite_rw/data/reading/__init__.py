"""From a file to cells. Nothing here is needed for a table that is already in memory."""
