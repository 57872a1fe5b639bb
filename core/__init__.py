"""Documents, relations and decoders, free of torch and streamlit. Private."""
