"""The pages: drawn by a process of their own, with highlights on top."""
