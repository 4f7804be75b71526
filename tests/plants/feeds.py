from network.feeds.downloads import Download
from network.feeds.fetching import record_download
from network.feeds.models import Feed, Subscription
from network.feeds.parsing import Document, Item


def plant(owner, peer, secret):
    """A private feed that only the owner has. Nothing can listen on its port."""
    feed = Feed.objects.create(url=f"http://127.0.0.1:0/{secret}.xml")
    subscription = Subscription.objects.create(user=owner, feed=feed, name=f"The {secret} letter")
    item = Item("1", f"Growing {secret} in a garden pond", f"https://ponds.example/{secret}", "", None)
    record_download(feed=feed, download=Download(feed.url, Document(f"All about {secret}", "", [item])))
    return [subscription.pk]
