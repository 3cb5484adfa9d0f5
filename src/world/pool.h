#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/heap.h"

namespace bunshin::detail {

/// A node's index plus one, so that 0 is the empty list.
using Link = std::uint32_t;

/// Many short linked lists in one array, which makes them plain data: a clone holds just the head of each of its lists.
/// A node has a `Link next`. Free nodes are reset, so they keep nothing of their past for a hash to see.
template <class Node>
struct Pool {
    OwnedVector<Node> nodes;
    Link free = 0;
    /// For each node, the one before it; for a list's first, its last. It follows from the nodes, so it is neither
    /// hashed nor stored.
    OwnedVector<Link> previous;

    /// Also its own iterator. Adding to the pool ends it.
    template <class Item>
    struct List {
        Item* nodes;
        Link link;

        List begin() const { return *this; }
        List end() const { return {nodes, 0}; }
        Item& operator*() const { return nodes[link - 1]; }
        void operator++() { link = nodes[link - 1].next; }
        bool operator!=(const List& other) const { return link != other.link; }
    };

    List<Node> list(Link head) { return {nodes.data(), head}; }
    List<const Node> list(Link head) const { return {nodes.data(), head}; }

    template <class Predicate>
    const Node* find(Link head, const Predicate& matches) const {
        for (const Node& node : list(head)) {
            if (matches(node)) return &node;
        }
        return nullptr;
    }
    template <class Predicate>
    Node* find(Link head, const Predicate& matches) {
        return const_cast<Node*>(std::as_const(*this).find(head, matches));
    }

    std::size_t count(Link head) const {
        std::size_t count = 0;
        for (; head != 0; head = nodes[head - 1].next) ++count;
        return count;
    }

    /// So that appending that many allocates nothing. Like appending, it may move the nodes.
    void make_room(std::size_t more) {
        detail::make_room(nodes, more);
        detail::make_room(previous, more);
    }

    /// `head` must not lie in this pool.
    Node& append(Link& head, Node node) {
        if (free == 0) {
            make_room(1);
            nodes.emplace_back();
            previous.emplace_back();
            free = static_cast<Link>(nodes.size());
        }
        const Link link = free;
        free = nodes[link - 1].next;
        if (head == 0) {
            head = link;
        } else {
            previous[link - 1] = last(head);
            nodes[last(head) - 1].next = link;
        }
        previous[head - 1] = link;
        node.next = 0;
        return nodes[link - 1] = node;
    }

    /// Of a list that is not empty.
    Link last(Link head) const { return previous[head - 1]; }

    void erase(Link& head, Link link) {
        Node& node = nodes[link - 1];
        (link == head ? head : nodes[previous[link - 1] - 1].next) = node.next;
        if (head != 0) previous[(node.next != 0 ? node.next : head) - 1] = previous[link - 1];
        node = {};
        node.next = std::exchange(free, link);
    }

    template <class Predicate>
    void erase_if(Link& head, const Predicate& matches) {
        for (Link link = head, next = 0; link != 0; link = next) {
            next = nodes[link - 1].next;
            if (matches(nodes[link - 1])) erase(head, link);
        }
    }

    /// Works out `previous`, for nodes that are each in exactly one list.
    void link_back() {
        previous.assign(nodes.size(), 0);
        for (Link link = 1; link <= nodes.size(); ++link) {
            if (nodes[link - 1].next != 0) previous[nodes[link - 1].next - 1] = link;
        }
        for (Link head = 1; head <= nodes.size(); ++head) {
            if (previous[head - 1] != 0) continue;
            for (Link link = head; link != 0; link = nodes[link - 1].next) previous[head - 1] = link;
        }
    }

    void clear(Link& head) {
        erase_if(head, [](const Node&) { return true; });
    }

    Link copy(Link head) {
        Link copied = 0;
        for (; head != 0; head = nodes[head - 1].next) append(copied, nodes[head - 1]);
        return copied;
    }
};

}  // namespace bunshin::detail
