"""Stripe's webhook, which grants Pro and takes it back. Its events repeat, and keep no order."""

import asyncio
from typing import Annotated, Any

import msgspec
import structlog
from litestar import post
from msgspec import Meta, Struct

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import is_id

from ...players import pro
from .common import Call, body_of, gateway_of

PRICE_CENTS = 399
CURRENCY = "usd"
_SIGNATURE_LIFE_S = 300
_PAID_EVENTS = ("checkout.session.completed", "checkout.session.async_payment_succeeded")

StripeId = Annotated[str, Meta(pattern=r"\A[\w-]{1,255}\Z")]

log = structlog.get_logger()


class _Data(Struct):
    object: dict[str, Any]


class _Event(Struct):
    type: str
    data: _Data


class _Checkout(Struct):
    id: StripeId
    payment_status: str
    payment_intent: StripeId | None = None
    client_reference_id: str | None = None
    currency: str | None = None
    amount_subtotal: int | None = None
    amount_total: int | None = None

    @property
    def buys_pro(self) -> bool:
        """The account may sell cheaper things, and a buyer can put a player's id on any link."""
        cents = self.amount_total if self.amount_subtotal is None else self.amount_subtotal
        enough = self.currency in (None, CURRENCY) and (cents is None or cents >= PRICE_CENTS)
        return self.payment_status == "paid" and enough


class _Charge(Struct):
    payment_intent: StripeId | None = None
    # False after a partial refund.
    refunded: bool = False


class Received(Struct):
    received: bool = True


def _check_signature(body: bytes, header: str, secret: str) -> None:
    import stripe  # It is slow to load and large, and most hosts sell nothing.

    try:
        stripe.WebhookSignature.verify_header(body.decode(), header, secret, _SIGNATURE_LIFE_S)
    except (stripe.SignatureVerificationError, ValueError, TypeError):
        detail = "Stripe's signature is missing, wrong or old. Check the webhook's secret."
        raise Refusal(400, "bad_signature", detail) from None


@post("/stripe/webhook", status_code=200)
async def stripe_webhook(request: Call) -> Received:
    """For Stripe alone. 404 on a site that does not sell Pro."""
    gateway = gateway_of(request)
    secret = gateway.settings.stripe_webhook_secret
    if not secret:
        raise Refusal(404, "not_for_sale", "This site does not sell Pro.")
    body, header = await body_of(request), request.headers.get("stripe-signature", "")
    await asyncio.to_thread(_check_signature, body, header, secret)
    try:
        event = msgspec.json.decode(body, type=_Event)
        if event.type in _PAID_EVENTS:
            await _paid(request, msgspec.convert(event.data.object, _Checkout))
        elif event.type == "charge.refunded":
            await _refunded(request, msgspec.convert(event.data.object, _Charge))
    except (msgspec.DecodeError, RecursionError):
        raise Refusal(400, "bad_request", "Send one of Stripe's snapshot events.") from None
    return Received()


async def _paid(request: Call, checkout: _Checkout) -> None:
    gateway, player_id = gateway_of(request), checkout.client_reference_id or ""
    payment, known = checkout.payment_intent or checkout.id, False
    if checkout.buys_pro and is_id(player_id):
        async with gateway.database.connection() as db:
            await pro.grant(db, player_id, gateway.clock(), payment)
            known = await pro.has_payment(db, payment)
    if checkout.payment_status == "paid" and not known:
        reason = "it names no player" if checkout.buys_pro else "it is not the price of Pro"
        log.warning("payment_granted_nothing", payment=payment, reason=reason)
    else:
        log.info("checkout_received", payment=payment, paid=known)


async def _refunded(request: Call, charge: _Charge) -> None:
    gateway = gateway_of(request)
    if charge.refunded and charge.payment_intent:
        async with gateway.database.connection() as db:
            await pro.refund(db, charge.payment_intent, gateway.clock())
        log.info("refund_received", payment=charge.payment_intent)


HANDLERS = [stripe_webhook]
