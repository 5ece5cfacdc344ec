"""What a person at a terminal sees. Text from the web is only ever wrapped in Text, never read as markup."""
