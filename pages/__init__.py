"""The Streamlit pages. Private."""
