"""What only a report needs, a module a section. Nothing here runs until one is asked for."""
