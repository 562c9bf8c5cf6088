"""The one reader of tables, for students' files and instructors' alike."""
