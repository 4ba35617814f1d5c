//! Walking inside models, and among solid objects.
