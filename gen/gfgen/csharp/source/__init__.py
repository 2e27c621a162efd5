"""Reads C# files, and looks up types, members and constants as the compiler would."""
