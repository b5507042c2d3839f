"""`user_path.py add|remove FOLDER` edits the user's PATH. NSIS itself would cut a long one short."""

import sys

NAME = "Path"


def edited(path: str, folder: str, add: bool) -> str:
    """Every other entry stays as it is."""
    entries = [entry for entry in path.split(";") if entry.lower() != folder.lower()] if path else []
    return ";".join([*entries, folder] if add else entries)


if sys.platform == "win32" and __name__ == "__main__":
    import winreg

    action, folder = sys.argv[1:]
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            before, kind = winreg.QueryValueEx(key, NAME)
        except FileNotFoundError:
            before, kind = "", winreg.REG_EXPAND_SZ
        if after := edited(before, folder, add=action == "add"):
            winreg.SetValueEx(key, NAME, 0, kind, after)
        elif before:
            winreg.DeleteValue(key, NAME)
