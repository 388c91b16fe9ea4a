"""What a person asks to see: sheets, lists, previews and forms."""
