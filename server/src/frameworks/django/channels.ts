// The channels that hold a Django project together.

/** Every test consumes it, and the settings module provides it, so that START needs no edge from each test. */
export const PROJECT = "django project";
/** What `django.setup()` and the making of the test database run. */
export const START = "django start";
/** A management command, by its name. */
export const COMMAND = "django command";
/** The backends that a login asks. */
export const LOGIN = "django login";
/** A path converter's `to_python`, by the converter's name; and with no name, every `to_url`. */
export const CONVERTER = "django converter";
/** The `get_absolute_url` of any model. */
export const ABSOLUTE_URL = "django absolute url";
/** What serves the pages of the admin site. */
export const ADMIN = "django admin";
/** The specifier of the project's settings modules. */
export const SETTINGS = ":django settings";
