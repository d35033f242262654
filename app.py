"""The web app's navigation."""

import streamlit as st

from selector.ui import startup


def main() -> None:
    st.set_page_config(page_icon=":material/query_stats:", layout="wide")
    startup.frame()
    pages = [
        st.Page("pages/home.py", title="Choose", icon=":material/query_stats:", default=True),
        st.Page("pages/data.py", title="Data", icon=":material/table:"),
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · whichml")
    page.run()


# As a function, so that a link straight to a page also passes through the navigation.
app = st.App(main, lifespan=startup.lifespan)

if __name__ == "__main__":  # under AppTest
    main()
