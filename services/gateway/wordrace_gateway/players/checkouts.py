"""Which of a Stripe account's checkouts buy Pro. The account may sell other things too.

A buyer can put any `client_reference_id` on any of the account's links, and the host's other shops
may put their own order numbers there. So only the link's id says for certain what was bought.
"""

from typing import Annotated

import structlog
from msgspec import Meta, Struct

from wordrace_shared.contracts.ids import is_id

from ..backend.database import Connection, Database
from . import pro

PRICE_CENTS = 399
CURRENCY = "usd"
# The second is a checkout whose total is 0, as after a 100% coupon.
_SETTLED = ("paid", "no_payment_required")

StripeId = Annotated[str, Meta(pattern=r"\A[\w-]{1,255}\Z")]

log = structlog.get_logger()


class Conversion(Struct):
    """The link's own price. Older API versions give it when a buyer pays in their own currency."""

    source_currency: str | None = None
    amount_subtotal: int | None = None


class Checkout(Struct):
    """What we read of Stripe's Checkout Session."""

    id: StripeId
    payment_status: str
    mode: str = "payment"
    payment_link: StripeId | None = None
    payment_intent: StripeId | None = None
    client_reference_id: str | None = None
    currency: str | None = None
    amount_subtotal: int | None = None
    amount_total: int | None = None
    currency_conversion: Conversion | None = None

    @property
    def source(self) -> str:
        """What its grant is kept under. A refund names the payment, and a free one has none."""
        return self.payment_intent or self.id

    @property
    def player_id(self) -> str | None:
        reference = self.client_reference_id
        return reference if reference and is_id(reference) else None

    @property
    def price_cents(self) -> int | None:
        """Before discounts and tax. It is 0 in another currency, and None if it isn't given."""
        if self.currency_conversion and self.currency_conversion.source_currency == CURRENCY:
            return self.currency_conversion.amount_subtotal or 0
        if self.currency not in (None, CURRENCY):
            return 0
        return self.amount_total if self.amount_subtotal is None else self.amount_subtotal


async def fulfil(database: Database, checkout: Checkout, link_id: str, now_ms: int) -> None:
    """Grants Pro if the checkout bought it. `link_id` is empty unless the host has named it."""
    if checkout.payment_status not in _SETTLED:
        return
    if link_id and checkout.payment_link != link_id:
        if checkout.player_id:  # The only sign that the host may have named the wrong link.
            log.info("checkout_of_another_link", link=checkout.payment_link)
        return
    if not (link_id or checkout.player_id):
        return
    async with database.connection() as db:
        await _grant_or_explain(db, checkout, bool(link_id), now_ms)


async def _grant_or_explain(
    db: Connection, checkout: Checkout, from_pro_link: bool, now_ms: int
) -> None:
    player_id, fault = checkout.player_id, _fault(checkout, from_pro_link)
    if player_id and not fault and await pro.grant(db, player_id, now_ms, checkout.source):
        log.info("pro_granted", payment=checkout.source)
        return
    if await pro.has_payment(db, checkout.source):
        return  # The event is a repeat, or its refund came first.
    erased = await db.fetchval("SELECT erased FROM players WHERE id = $1", player_id)
    # An id that we don't know, at Pro's very price, is likely a player whom a restore has lost.
    if erased is None and not from_pro_link and (fault or checkout.price_cents != PRICE_CENTS):
        return
    reason = fault or ("its player is erased" if erased else "it names no known player")
    if checkout.payment_status == "paid" and checkout.amount_total != 0:
        log.warning("payment_granted_nothing", payment=checkout.source, reason=reason)
    else:
        log.warning("free_checkout_granted_nothing", checkout=checkout.id, reason=reason)


def _fault(checkout: Checkout, from_pro_link: bool) -> str | None:
    # Pro lasts for good, and nothing here would hear that a subscription had ended.
    if checkout.mode != "payment":
        return "it is not a one-time payment"
    if not from_pro_link and (cents := checkout.price_cents) is not None and cents < PRICE_CENTS:
        return "it is not the price of Pro"
    return None
