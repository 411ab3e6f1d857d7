"""An open document with its marks, and the folder queue. No Qt."""
