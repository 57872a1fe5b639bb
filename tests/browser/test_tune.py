from playwright.sync_api import expect


def test_tune_adapts_to_the_samples_and_a_simulated_bias_cannot_be_applied(page):
    page.goto("/tune")
    expect(page.get_by_text("Dev agreement", exact=True).first).to_be_visible()
    page.get_by_role("button", name="Apply to all pages").click()
    expect(page.get_by_role("button", name="Applied")).to_be_visible()
    page.wait_for_url("**constraints=*")

    page.goto("/tune?method=greedy")
    page.get_by_role("button", name="More", exact=True).click()
    page.get_by_text("Simulate a biased model").click()
    expect(page.get_by_text("Dev agreement (simulated)")).to_be_visible()
    expect(page.get_by_role("heading", name="share of the gain")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(5)
    expect(page.get_by_role("button", name="Apply to all pages").first).to_be_disabled()
