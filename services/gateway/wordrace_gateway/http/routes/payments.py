"""Stripe's webhook, which grants Pro and takes it back. Its events repeat, and keep no order."""

import asyncio
from typing import Any

import msgspec
import structlog
from litestar import post
from msgspec import Struct

from wordrace_shared.contracts.errors import Refusal

from ...players import pro
from ...players.checkouts import Checkout, StripeId, fulfil
from .common import Call, body_of, gateway_of

_SIGNATURE_LIFE_S = 300
_PAID_EVENTS = ("checkout.session.completed", "checkout.session.async_payment_succeeded")

log = structlog.get_logger()


class _Data(Struct):
    object: dict[str, Any]


class _Event(Struct):
    type: str
    data: _Data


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


@post("/stripe/webhook", status_code=200, stores_kb=0)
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
            checkout = msgspec.convert(event.data.object, Checkout)
            link_id = gateway.settings.stripe_payment_link_id
            await fulfil(gateway.database, checkout, link_id, gateway.clock())
        elif event.type == "charge.refunded":
            await _refunded(request, msgspec.convert(event.data.object, _Charge))
    except (msgspec.DecodeError, RecursionError):
        raise Refusal(400, "bad_request", "Send one of Stripe's snapshot events.") from None
    return Received()


async def _refunded(request: Call, charge: _Charge) -> None:
    gateway = gateway_of(request)
    if charge.refunded and charge.payment_intent:
        async with gateway.database.connection() as db:
            if await pro.refund(db, charge.payment_intent, gateway.clock()):
                log.info("refund_received", payment=charge.payment_intent)


HANDLERS = [stripe_webhook]
